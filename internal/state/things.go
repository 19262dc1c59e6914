package state

import (
	"encoding/hex"
	"strings"

	"gnomon/globe"
	"gnomon/scene"
)

// The most that a state may hold.
const (
	MaxModels = 256
	MaxLights = 16
)

func positionRecord(p *scene.Position) record {
	const highestM = 100_000
	return append(lonLat(&p.Lon, &p.Lat),
		optional(number("height", &p.Height, globe.LowestGroundM, highestM), &p.HasHeight, func() { p.Height = 0 }),
		number("above", &p.AboveM, -highestM, highestM))
}

func modelRecord(m *scene.Model) record {
	return append(append(record{required(address("url", &m.URL, "a .gltf or .glb file"))}, positionRecord(&m.Position)...),
		angle("heading", &m.Heading, 0), optional(number("scale", &m.Scale, 1e-4, 1e4), &m.HasScale, func() { m.Scale = 1 }),
		choice("up", &m.Up, scene.YUp, scene.ZUp), choice("origin", &m.Origin, scene.OriginAuto, scene.OriginFile, scene.OriginBase),
		role("shadows", &m.Shadows), flag("existing", &m.Existing))
}

// ModelOf reads one entry of the list of models.
func ModelOf(fields any) (scene.Model, error) {
	placed := scene.NewModel()
	err := modelRecord(&placed).set("model", fields)
	return placed, err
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
	scene.Position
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
