"""The fault harness and the tests of particular faults. docs/operators/faults.md describes both."""
