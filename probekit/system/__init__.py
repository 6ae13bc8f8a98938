"""What any layer may ask of the machine: files, folders, devices and a progress display."""
