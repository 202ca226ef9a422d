"""Run the command line as `python -m lexloom`."""

from lexloom.cli import main

if __name__ == "__main__":
    main()
