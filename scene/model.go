package scene

import (
	"path"
	"strings"

	"gnomon/globe"
)

// Position is AboveM over a Height, or over the ground if HasHeight is false.
type Position struct {
	globe.Place
	HasHeight bool
	AboveM    float64
}

// Resolve returns the place. It calls groundM only for a position that has no height.
func (p *Position) Resolve(groundM GroundFunc) globe.Place {
	place := p.Place
	if !p.HasHeight {
		place.Height = groundM(p.Lon, p.Lat)
	}
	place.Height += p.AboveM
	return place
}

// Model is a glTF file and where it stands. At a heading of 0, its x axis points east.
type Model struct {
	URL string
	Position
	Heading, Scale float64
	// HasScale says that the user gave Scale, which is then believed whatever size it leads to.
	HasScale bool
	Up       Axis
	Origin   Origin
	Shadows  ShadowMode
	// Existing says that it stands before the proposal too.
	Existing bool
}

// NewModel returns the defaults.
func NewModel() Model { return Model{Scale: 1, Up: YUp, Origin: OriginAuto, Shadows: CastAndReceive} }

// Axis is the axis of a model's file that points up.
type Axis string

// With y up, z points south, as in glTF. With z up, y points north.
const (
	YUp Axis = "y"
	ZUp Axis = "z"
)

// Origin is the point of a model that stands at its position.
type Origin string

const (
	// OriginAuto is the file's origin, and refuses a model that lies far from it.
	OriginAuto Origin = "auto"
	// OriginFile is the file's origin in any case.
	OriginFile Origin = "file"
	// OriginBase is the middle of the model's base.
	OriginBase Origin = "base"
)

// ModelSource is a file, and how its coordinates are to be read. Models with the same source share a mesh.
type ModelSource struct {
	URL string
	Layout
}

// Layout says how a file's coordinates are read. Its zero value is glTF's own convention.
type Layout struct {
	// ZUp takes x, y and z for east, north and up, instead of east, up and south.
	ZUp bool
	// Centred moves the origin to the middle of the model's base.
	Centred bool
}

// Source returns what has to be read for the model.
func (m *Model) Source() ModelSource {
	return ModelSource{m.URL, Layout{ZUp: m.Up == ZUp, Centred: m.Origin == OriginBase}}
}

// DroppedPrefix starts the URL of a file that was dropped on the page, and that no link can bring back.
const DroppedPrefix = "dropped:"

// FileName returns the last part of the model's URL.
func (m *Model) FileName() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(m.URL, DroppedPrefix), "?")
	return path.Base(strings.ReplaceAll(name, `\`, "/"))
}

// Pose returns how the model stands.
func (m *Model) Pose(groundM GroundFunc) globe.Pose {
	place := m.Resolve(groundM)
	frame := place.Frame()
	axes := globe.Frame{East: frame.Direction(m.Heading+90, 0), North: frame.Direction(m.Heading, 0), Up: frame.Up}
	return globe.Pose{Origin: place.World(), Axes: axes, Scale: m.Scale}
}
