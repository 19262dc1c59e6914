package state

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Sensor is a point whose sun is measured: the spot, or a marked point.
type Sensor struct {
	Position
	// On is zero for a point that follows no roof or wall.
	On Anchor
}

// Surface is what a ray meets.
type Surface string

// A wall is any face of a thing that is too steep to be a roof.
const (
	GroundSurface Surface = "ground"
	RoofSurface   Surface = "roof"
	WallSurface   Surface = "wall"
)

// Anchor ties a sensor to a roof or a wall. Picking writes it, and internal/study follows it.
type Anchor struct {
	Surface Surface
	// Kind is "building" for one of the data's, or else "drawn", "tree" or "model".
	Kind string
	// Picked is the sensor's longitude, latitude and height. A sensor that is given others loses its anchor.
	Picked mgl64.Vec3

	// The state's things have no ids. So one that has moved is known by its Name, if no other had that,
	// or by its Index in a list of Count and its SizeM. A change of the list brings these up to date, and
	// clears the size, which is then no longer needed as proof.
	Name         string
	Index, Count int
	SizeM        float64

	// At and Normal are in the thing's own frame. A drawn building has one for each Wall.
	Wall       int
	At, Normal mgl64.Vec3
}

func anchorRecord(a *Anchor) record {
	return record{
		required(choice("surface", &a.Surface, RoofSurface, WallSurface)),
		required(choice("kind", &a.Kind, "building", "drawn", "tree", "model")),
		required(vector("picked", &a.Picked)),
		text("name", &a.Name, MaxNameBytes),
		whole("index", &a.Index, 0, math.MaxInt32),
		whole("count", &a.Count, 0, math.MaxInt32),
		number("size", &a.SizeM, 0, maxVectorPart),
		whole("wall", &a.Wall, 0, math.MaxInt32),
		vector("at", &a.At),
		vector("normal", &a.Normal),
	}
}

// anchorField is replaced whole, and leaves out what is zero.
func anchorField(to *Anchor) field {
	get := func() any {
		if *to == (Anchor{}) {
			return nil
		}
		fields := anchorRecord(to).values()
		for _, f := range anchorRecord(new(Anchor)) {
			if !f.required && sameValue(fields[f.name], f.get()) {
				delete(fields, f.name)
			}
		}
		return fields
	}
	set := func(name string, value any) error {
		*to = Anchor{}
		if value == nil {
			return nil
		}
		return anchorRecord(to).set(name, value)
	}
	return field{name: "on", get: get, set: set}
}

const maxVectorPart = 1e15

func vector(name string, to *mgl64.Vec3) field {
	parse := func(value any) (parsed mgl64.Vec3, good bool) {
		parts, _ := value.([]any)
		if len(parts) != len(parsed) {
			return parsed, false
		}
		for i, part := range parts {
			parsed[i], good = within(part, -maxVectorPart, maxVectorPart)
			if !good {
				break
			}
		}
		return parsed, good
	}
	return checked(name, to, "three numbers", parse, func(v mgl64.Vec3) any { return []any{v[0], v[1], v[2]} })
}

func sensorRecord(s *Sensor) record { return append(positionRecord(&s.Position), anchorField(&s.On)) }

// LocationFields returns what the state holds of a location.
func LocationFields(s *Sensor) Fields { return sensorRecord(s).values() }

// SensorOf reads the position of a spot or of a marked point.
func SensorOf(fields Fields) (Sensor, error) {
	var spot ChosenSpot
	err := append(chosenSpotRecord(&spot), text("name", new(string), MaxNameBytes)).set("place", fields)
	dropStaleAnchor(&spot.Sensor)
	return spot.Sensor, err
}

// dropStaleAnchor lets a program move a point without knowing of anchors.
func dropStaleAnchor(s *Sensor) {
	if !s.HasHeight || s.On.Picked != (mgl64.Vec3{s.Lon, s.Lat, s.Height}) {
		s.On = Anchor{}
	}
}
