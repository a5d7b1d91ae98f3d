"""`python -m id3`."""

from id3.cli import main

if __name__ == "__main__":
    main(prog_name="id3")
