package model

// A Launch is one way in which a manifest or config starts or reaches a server.
type Launch struct {
	Span    Span
	Command Text
	Args    []Text
	Env     []Setting
	URL     Text
	Headers []Setting
}

// A Setting is an environment variable or a header.
type Setting struct {
	Name, Value Text
}
