"""The start of the command's own process."""

import gc


def main() -> None:
    # Importing PyTorch makes a million objects. The collector would scan them again and again, and at exit.
    gc.set_threshold(100_000, 20, 20)
    from probekit import cli

    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
