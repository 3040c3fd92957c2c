"""Turns a brand's colours and scales into checked design tokens."""

from seams_brand._brand import Brand, BrandError, read_brand
from seams_brand._files import render_files
from seams_brand._system import DesignSystem, design

__all__ = ["Brand", "BrandError", "DesignSystem", "design", "read_brand", "render_files"]
