"""The scikit-learn estimators that learn from labelled points and labelled rules."""
