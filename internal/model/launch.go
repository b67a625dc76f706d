package model

// A Launch is one way in which a manifest or config starts or reaches a server.
type Launch struct {
	Span    Span
	Command Text
	Args    []Text
	Env     []Setting
	URL     Text
	Headers []Setting

	// Package is set where a manifest names what to install, and not a command.
	Package *Package
	// Mounts are a container's volumes, as "host:container", where they are not among Args.
	Mounts []Text
	// Helper is a shell line that the client runs to get the headers.
	Helper Text
	// Code is Python or JavaScript that is written into the document.
	Code Text
	// Options are the entry's other keys, such as an OAuth client's secret.
	Options []Setting
	// Questions are the values that the user is asked for.
	Questions []Question
	// Approvals are the switches that let every tool run without confirmation.
	Approvals []Setting
	// Sample marks a launch that lies among a server's source: its author's install snippet or editor setting.
	// InConfig marks one of these that is a client's entry, and not the server's manifest.
	Sample, InConfig bool
}

// A Setting is an environment variable, a header or an option.
type Setting struct {
	Name, Value Text
}

// A Question is a value that the client asks its user for, in a format that can mark secrets.
type Question struct {
	Name     Text
	Defaults []Text
	Secret   bool
}

// The registries of a Package. A manifest may name others.
const (
	RegistryNPM    = "npm"
	RegistryPyPI   = "pypi"
	RegistryOCI    = "oci"
	RegistryBundle = "mcpb"
)

// A Package is what a manifest tells the client to install.
type Package struct {
	Registry            string
	Name, Version, Hash Text
	// Sources are the addresses that it is to be fetched from, where the manifest gives any.
	Sources []Text
}
