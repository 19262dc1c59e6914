// Package coordinates parses a position as people paste it: decimal degrees, degrees with minutes and seconds, a WKT
// point, a geo: URI or a map site's URL. It uses neither regexp nor fmt, since the viewer links it.
package coordinates

import (
	"math"
	"strings"

	"gnomon/globe"
)

// maxBytes is longer than any map site's URL.
const maxBytes = 8 << 10

// Read returns nil for text that is not coordinates, and one place if the order of the axes is certain. Otherwise it
// returns two: first the reading with the latitude first, then the one with the longitude first.
func Read(text string) []globe.Place {
	if len(text) > maxBytes {
		return nil
	}
	text = strings.Trim(strings.Map(plainRune, text), " .,;")
	for _, read := range [...]func(string) (pair, bool){readPair, readPoint, readLink} {
		if p, ok := read(text); ok {
			return p.places()
		}
	}
	return nil
}

type axis int

const (
	eitherAxis axis = iota
	latitude
	longitude
)

// pair is two angles, in the order that they were written.
type pair struct {
	firstDeg, secondDeg float64
	firstAxis           axis
}

func (p pair) places() (all []globe.Place) {
	add := func(lon, lat float64) {
		place := globe.Place{Lon: lon, Lat: lat}
		if math.Abs(lon) <= 180 && math.Abs(lat) <= 90 && (all == nil || all[0] != place) {
			all = append(all, place)
		}
	}
	if p.firstAxis != longitude {
		add(p.secondDeg, p.firstDeg)
	}
	if p.firstAxis != latitude {
		add(p.firstDeg, p.secondDeg)
	}
	return all
}

// readPoint parses a WKT point, which has the longitude first and may end with a height.
func readPoint(text string) (pair, bool) {
	kind, inside, _ := strings.Cut(strings.TrimPrefix(text, "srid=4326;"), "(")
	numbers := strings.Fields(strings.TrimSuffix(inside, ")"))
	if strings.TrimRight(kind, " zm") != "point" || len(numbers) < 2 {
		return pair{}, false
	}
	p, ok := readPair(strings.TrimSuffix(numbers[0], ",") + ";" + numbers[1])
	p.firstAxis = longitude
	return p, ok
}
