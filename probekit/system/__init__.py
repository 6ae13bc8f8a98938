"""What any layer may ask of the machine: files, folders, devices and a progress display."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.system.devices import is_out_of_memory, resolve_devices
    from probekit.system.folders import data_folder
    from probekit.system.packed import is_archive, members, open_bytes, position_in, size_of, unpacked_name
    from probekit.system.paths import short_names, shortener
    from probekit.system.run_files import JUDGMENTS, USES
    from probekit.system.torch_settings import fixed_torch_settings
else:
    __getattr__, __all__ = public_names(__name__)
