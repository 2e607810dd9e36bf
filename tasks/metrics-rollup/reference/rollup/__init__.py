"""Windows over late and corrected samples."""
