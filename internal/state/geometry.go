package state

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// The kinds of field that hold coordinates.

func vector(name string, to *mgl64.Vec3) Field {
	parse := func(value any) (parsed mgl64.Vec3, good bool) {
		parts, _ := value.([]any)
		good = len(parts) == len(parsed)
		for i := 0; good && i < len(parts); i++ {
			parsed[i], good = within(parts[i], -maxMagnitude, maxMagnitude)
		}
		return parsed, good
	}
	format := func(v mgl64.Vec3) any { return each(v[:], same) }
	return checked(Field{Name: name, Type: "[number, number, number]"}, to, "three numbers", parse, format)
}

func outline(name string, to *scene.Outline) Field {
	description := "3 to " + strconv.Itoa(MaxCorners) + " corners, each [lon, lat], within " +
		strconv.Itoa(maxOutlineM) + " m of the first"
	return checked(Field{Name: name, Type: "Outline", Required: true}, to, description, parseOutline, formatOutline)
}

// holes is the rings of a polygon after its first.
func holes(name string, to *scene.Polygon) Field {
	parse := func(value any) (scene.Polygon, bool) {
		entries, good := value.([]any)
		rings := scene.Polygon{(*to)[0]}
		for _, entry := range entries {
			hole, isOutline := parseOutline(entry)
			rings = append(rings, hole)
			good = good && isOutline
		}
		return rings, good && len(entries) <= maxHoles
	}
	format := func(rings scene.Polygon) any { return each(rings[1:], formatOutline) }
	description := "a list of at most " + strconv.Itoa(maxHoles) + " outlines"
	return checked(Field{Name: name, Type: "Outline[]"}, to, description, parse, format)
}

// parseOutline drops a corner that repeats the one before it, and a last one that closes the ring.
func parseOutline(value any) (ring scene.Outline, good bool) {
	corners, _ := value.([]any)
	var first mgl64.Vec3
	for i, corner := range corners {
		pair, _ := corner.([]any)
		if len(pair) < 2 {
			return nil, false
		}
		lon, goodLon := within(pair[0], -180, 180)
		lat, goodLat := within(pair[1], -90, 90)
		world := globe.Place{Lon: lon, Lat: lat}.World()
		if i == 0 {
			first = world
		}
		if !goodLon || !goodLat || world.Sub(first).Len() > maxOutlineM {
			return nil, false
		}
		next := mgl64.Vec2{lon, lat}
		if i == 0 || next != ring[len(ring)-1] && (i < len(corners)-1 || next != ring[0]) {
			ring = append(ring, next)
		}
	}
	return ring, len(ring) >= 3 && len(ring) <= MaxCorners
}

func formatOutline(ring scene.Outline) any {
	return each(ring, func(corner mgl64.Vec2) any { return each(corner[:], same) })
}

// rounded keeps eight decimals of a longitude or a latitude, and three of any other field. That is about a
// millimetre, and keeps links short.
func rounded(name string, value float64) float64 {
	steps := 1e3
	if name == "lon" || name == "lat" {
		steps = 1e8
	}
	return math.Round(value*steps) / steps
}

// PlaceFields returns a place as JSON has it, to a millimetre.
func PlaceFields(p globe.Place) any {
	return Fields{"lon": rounded("lon", p.Lon), "lat": rounded("lat", p.Lat), "height": rounded("height", p.Height)}
}
