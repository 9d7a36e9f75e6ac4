package engine

// Advised is a notice for the user alone, such as a hook's message. Unlike Noted, it is no part of the conversation.
type Advised struct {
	event
	Text string
	// Standing marks one that each new process repeats, and that need not be shown again.
	Standing bool
}

// Renamed gives the title that the engine now has for the conversation.
type Renamed struct {
	event
	Title string
	// Command is the one with which a user asks for a new title. An engine can also change it unasked.
	Command string
}
