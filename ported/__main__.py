"""`python -m ported`."""

from ported.cli import main

raise SystemExit(main())
