"""Getting replies from models: requests, the response cache, payment and the driver."""
