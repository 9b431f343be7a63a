"""Real servers, stand-ins and scripted models for the tests. None of this ships."""
