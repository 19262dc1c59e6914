package state

import (
	"encoding/hex"
	"path"
	"strings"

	"gnomon/globe"
	"gnomon/internal/model"
	"gnomon/raycast/bvh"
	"gnomon/shadows"
)

// The most that a state may hold.
const (
	MaxModels = 256
	MaxLights = 16
)

// Position is where a model or a light stands: AboveM over its Height, or over the ground if it has none.
type Position struct {
	globe.Place
	HasHeight bool
	AboveM    float64
}

// Resolve returns the place. It calls groundM only for a position that has no height.
func (p *Position) Resolve(groundM func(lon, lat float64) float64) globe.Place {
	place := p.Place
	if !p.HasHeight {
		place.Height = groundM(p.Lon, p.Lat)
	}
	place.Height += p.AboveM
	return place
}

func positionRecord(p *Position) record {
	const highestM = 100_000
	return append(lonLat(&p.Lon, &p.Lat),
		optional(number("height", &p.Height, globe.LowestGroundM, highestM), &p.HasHeight, func() { p.Height = 0 }),
		number("above", &p.AboveM, -highestM, highestM))
}

// Model is a glTF file, placed. At a heading of 0 its x is east.
type Model struct {
	URL string
	Position
	Heading, Scale float64
	// HasScale says that Scale was given, and so is believed whatever size it leads to.
	HasScale bool
	Up       Axis
	Origin   Origin
	Shadows  shadows.Role
	// Existing says that it stands already, and is no part of the proposal.
	Existing bool
}

// Axis is the one of a model's file that points up.
type Axis string

// With y up, z is south, as glTF has it. With z up, y is north.
const (
	YUp Axis = "y"
	ZUp Axis = "z"
)

// Origin is the point of a model that stands at its position.
type Origin string

// The file's origin if the model is near it, the file's origin in any case, and the middle of the model's base.
const (
	OriginAuto Origin = "auto"
	OriginFile Origin = "file"
	OriginBase Origin = "base"
)

// Source returns what has to be read for the model.
func (m *Model) Source() model.Source {
	return model.Source{URL: m.URL, Layout: model.Layout{ZUp: m.Up == ZUp, Centred: m.Origin == OriginBase}}
}

// FileName returns the last part of the model's URL.
func (m *Model) FileName() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(m.URL, DroppedPrefix), "?")
	return path.Base(strings.ReplaceAll(name, `\`, "/"))
}

// DroppedPrefix starts the URL of a file that was dropped on the page, and that no link can bring back.
const DroppedPrefix = "dropped:"

func newModel() Model { return Model{Scale: 1, Up: YUp, Origin: OriginAuto, Shadows: shadows.Both} }

func modelRecord(m *Model) record {
	return append(append(record{required(address("url", &m.URL, "a .gltf or .glb file"))}, positionRecord(&m.Position)...),
		angle("heading", &m.Heading, 0), optional(number("scale", &m.Scale, 1e-4, 1e4), &m.HasScale, func() { m.Scale = 1 }),
		choice("up", &m.Up, YUp, ZUp), choice("origin", &m.Origin, OriginAuto, OriginFile, OriginBase),
		role("shadows", &m.Shadows), flag("existing", &m.Existing))
}

// ModelOf reads one entry of the list of models.
func ModelOf(fields any) (Model, error) {
	placed := newModel()
	err := modelRecord(&placed).set("model", fields)
	return placed, err
}

// Pose returns how the model stands.
func (m *Model) Pose(groundM func(lon, lat float64) float64) bvh.Pose {
	place := m.Resolve(groundM)
	frame := place.Frame()
	return bvh.Pose{Origin: place.World(), Axes: globe.Frame{East: frame.Direction(m.Heading+90, 0), North: frame.Direction(m.Heading, 0), Up: frame.Up}, Scale: m.Scale}
}

// LightType tells a lamp that shines all round from one that shines in a cone.
type LightType string

// The types of light.
const (
	Point LightType = "point"
	Spot  LightType = "spot"
)

// Light is a lamp. A point light makes no use of Heading, Pitch and Angle.
type Light struct {
	Type LightType
	Position
	// Angle is the whole width of the cone, in degrees.
	Heading, Pitch, Angle float64
	// Colour is sRGB.
	Colour              [3]uint8
	IntensityCd, RangeM float64
}

func newLight() Light {
	return Light{Type: Point, Pitch: -90, Angle: 60, Colour: [3]uint8{255, 217, 160}, IntensityCd: 3000, RangeM: 60}
}

func (l *Light) record() record {
	colour := checked("color", &l.Colour, "like #ffd9a0", func(value any) (colour [3]uint8, good bool) {
		text, _ := value.(string)
		bytes, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
		copy(colour[:], bytes)
		return colour, err == nil && len(bytes) == len(colour)
	}, func(colour [3]uint8) any { return "#" + hex.EncodeToString(colour[:]) })
	return append(append(record{choice("type", &l.Type, Point, Spot)}, positionRecord(&l.Position)...),
		angle("heading", &l.Heading, 0), number("pitch", &l.Pitch, -90, 90), number("angle", &l.Angle, 1, 150),
		colour, number("intensity", &l.IntensityCd, 0, 1e9), number("range", &l.RangeM, 1, 2000))
}
