package state

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
	"gnomon/study/spec"
)

func anchorRecord(a *spec.Anchor) record {
	return record{
		required(choice("surface", &a.Surface, scene.RoofSurface, scene.WallSurface)),
		required(choice("kind", &a.Kind, scene.KindBuilding, scene.KindDrawn, scene.KindTree, scene.KindModel)),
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
func anchorField(to *spec.Anchor) field {
	get := func() any {
		if *to == (spec.Anchor{}) {
			return nil
		}
		fields := anchorRecord(to).values()
		for _, f := range anchorRecord(new(spec.Anchor)) {
			if !f.required && sameValue(fields[f.name], f.get()) {
				delete(fields, f.name)
			}
		}
		return fields
	}
	set := func(name string, value any) error {
		*to = spec.Anchor{}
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

func locationRecord(s *spec.Location) record {
	return append(positionRecord(&s.Position), anchorField(&s.On))
}

// LocationFields returns what the state holds of a location.
func LocationFields(s *spec.Location) Fields { return locationRecord(s).values() }

// LocationOf reads the position of a spot or of a marked point.
func LocationOf(fields Fields) (spec.Location, error) {
	var spot spec.Spot
	err := append(spotRecord(&spot), text("name", new(string), MaxNameBytes)).set("place", fields)
	dropStaleAnchor(&spot.Location)
	return spot.Location, err
}

// dropStaleAnchor lets a program move a point without knowing of anchors.
func dropStaleAnchor(s *spec.Location) {
	if !s.HasHeight || s.On.Picked != (mgl64.Vec3{s.Lon, s.Lat, s.Height}) {
		s.On = spec.Anchor{}
	}
}
