// Package places finds places by name: in a list of cities, and through a geocoder.
package places

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/internal/upstream"
)

const (
	mostFound = 6
	// streetDistanceM shows an address with its neighbourhood.
	streetDistanceM = 1500
)

// Query is what a visitor looks for.
type Query struct {
	Words string
	// Languages are those that the visitor reads, as in an Accept-Language header.
	Languages string
}

// Place is one answer. Its name is text from the data.
type Place struct {
	Name string `json:"name"`
	// Country is an ISO 3166 code, or empty.
	Country string  `json:"country"`
	Lon     float64 `json:"lon"`
	Lat     float64 `json:"lat"`
	// HeightM is that of the ground, or 0 where it is not known.
	HeightM float64 `json:"height"`
	// DistanceM is how far to look from.
	DistanceM float64 `json:"distance"`

	// ownName is folded, and has none of the address round it.
	ownName string
}

// repeats reports whether another place is this one again. Sources disagree on the middle of a city.
func (p Place) repeats(other Place) bool {
	apartM := globe.Place{Lon: p.Lon, Lat: p.Lat}.World().Sub(globe.Place{Lon: other.Lon, Lat: other.Lat}.World()).Len()
	return p.ownName == other.ownName && apartM < min(p.DistanceM, other.DistanceM)
}

// Find returns the best few places for some words. With a geocoder, its answers follow the cities of exactly
// that name, and its failure is an error unless there is such a city.
func Find(ctx context.Context, query Query, cities *Cities, geocoder *Geocoder) ([]Place, error) {
	exact, partial := cities.find(query.Words)
	var asked []Place
	if geocoder != nil {
		var err error
		if asked, err = geocoder.find(ctx, query); err != nil && len(exact) == 0 {
			return nil, err
		}
		upstream.Log(err)
	}
	exact = exact[:min(len(exact), mostFound-min(len(asked), mostFound/2))] // the list lacks most Springfields
	found := []Place{}
	for _, place := range slices.Concat(exact, asked, partial) {
		if len(found) < mostFound && !slices.ContainsFunc(found, place.repeats) {
			found = append(found, place)
		}
	}
	return found, nil
}
