from importlib import import_module

# The tests write files with mat-io. Imported through ported, it leaves pandas' options alone.
import_module("ported.files.matfile")
