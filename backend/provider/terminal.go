package provider

// SharedWithTerminal is the provider whose conversations can be imported, and carried on in a terminal. Its
// engine is an engine.Historian. A vendor's conversation would lack its key there, or reach another service.
func SharedWithTerminal() Provider {
	shared, _ := Find(Claude) // It is always in the list.
	return shared
}
