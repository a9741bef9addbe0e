"""From pictures to cards and layouts."""
