"""The daily challenge, its streaks and its past deals."""
