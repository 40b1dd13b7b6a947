"""What is evident without a step: normal forms, and their signs and ranges under the facts."""
