"""The measurement harness. Drivers import it through `measure.py`."""
