"""One module for each stage of `dvc.yaml`. Each reads its params, calls the library and writes."""
