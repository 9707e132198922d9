"""Soft spheres that fall into a box and settle."""
