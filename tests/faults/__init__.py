"""The fault harness and the tests of particular faults. docs/faults.md describes both."""
