package spec

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// MaxNameBytes limits the name of a marked point, and of anything that one is anchored to.
const MaxNameBytes = 200

// Location is a point whose sun is measured: the spot, or a marked point.
type Location struct {
	scene.Position
	// On is zero for a point that follows no roof or wall.
	On Anchor
}

// Anchor ties a location to a roof or a wall. Picking writes it, and package study follows it.
type Anchor struct {
	Surface scene.Surface
	Kind    scene.Kind
	// Picked is the location's longitude, latitude and height. A location that is given others loses its anchor.
	Picked mgl64.Vec3

	// A proposal's entries have no stored ids. So one that has moved is matched by its Name, if that was unique,
	// or by its Index in a list of Count and its SizeM. A change of the list brings these up to date, and
	// clears the size, which is then no longer needed as proof.
	Name         string
	Index, Count int
	SizeM        float64

	// At and Normal are in the feature's own frame. A drawn building has one for each Wall.
	Wall       int
	At, Normal mgl64.Vec3
}
