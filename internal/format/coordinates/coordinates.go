// Package coordinates reads a position as people paste it. It is small enough for the viewer.
package coordinates

import (
	"math"
	"strings"

	"gnomon/globe"
)

// maxBytes is more than any map's link.
const maxBytes = 8 << 10

// Read returns nil for text that is not coordinates, and one place where the order is certain.
// Otherwise it returns two: with the latitude first, and with the longitude first.
func Read(text string) []globe.Place {
	if len(text) > maxBytes {
		return nil
	}
	text = strings.Trim(strings.Map(plainRune, text), " .,;")
	if p, ok := readPair(text); ok {
		return p.places()
	}
	if p, ok := readPoint(text); ok {
		return p.places()
	}
	if p, ok := readLink(text); ok {
		return p.places()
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
		if place := (globe.Place{Lon: lon, Lat: lat}); math.Abs(lon) <= 180 && math.Abs(lat) <= 90 && (all == nil || all[0] != place) {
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

// readPoint reads well-known text, which has the longitude first and may have a height last.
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
