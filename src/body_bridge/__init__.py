"""Any other robot: a class of the user's own, behind the safety gate."""
