package model

// Source is a file, and how its coordinates are to be read.
type Source struct {
	URL string
	Layout
}

// Layout says how a file's coordinates are read. Its zero value is glTF's own.
type Layout struct {
	// ZUp takes x, y and z for east, north and up, instead of east, up and south.
	ZUp bool
	// Centred moves the origin to the middle of the model's base.
	Centred bool
}
