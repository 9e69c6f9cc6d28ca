"""Joins the store to the optional Algorand package."""
