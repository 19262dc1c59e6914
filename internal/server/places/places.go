// Package places finds places by name: in a gazetteer, and through a geocoder.
package places

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/upstream"
)

const (
	maxFound = 6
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
	// Region is its state, province or county, or empty.
	Region string `json:"region"`
	// Country is an ISO 3166 code, or empty.
	Country string  `json:"country"`
	Lon     float64 `json:"lon"`
	Lat     float64 `json:"lat"`
	// HeightM is that of the ground, or 0 where it is not known.
	HeightM float64 `json:"height"`
	// DistanceM is how far to look from.
	DistanceM float64 `json:"distance"`
	// Sure marks a first answer that is beyond doubt the one that is meant.
	Sure bool `json:"sure"`
	// IsLandmark says that it is one of the server's own.
	IsLandmark bool `json:"-"`

	// spellings are the folded ways to type its name, with none of the address round it.
	spellings []string
}

func (p Place) apartM(other Place) float64 {
	return globe.Place{Lon: p.Lon, Lat: p.Lat}.World().Sub(globe.Place{Lon: other.Lon, Lat: other.Lat}.World()).Len()
}

// repeats reports whether another place is this one again. Sources disagree on the middle of a city.
func (p Place) repeats(other Place) bool {
	isShared := func(spelling string) bool { return slices.Contains(other.spellings, spelling) }
	return slices.ContainsFunc(p.spellings, isShared) && p.apartM(other) < min(p.DistanceM, other.DistanceM)
}

// Find returns the best few places for some words. With a geocoder, its answers follow the listed places
// of exactly that name, and its failure is an error unless there is one.
func Find(ctx context.Context, query Query, gazetteer *Gazetteer, geocoder *Geocoder) ([]Place, error) {
	exact, partial := gazetteer.find(query.Words)
	var asked []Place
	if geocoder != nil {
		var err error
		if asked, err = geocoder.find(ctx, query); err != nil && len(exact) == 0 {
			return nil, err
		}
		upstream.Log(err)
	}
	exact = exact[:min(len(exact), maxFound-min(len(asked), maxFound/2))] // the list lacks most Springfields
	found := []Place{}
	for _, place := range slices.Concat(exact, asked, partial) {
		if len(found) < maxFound && !slices.ContainsFunc(found, place.repeats) {
			found = append(found, place)
		}
	}
	if len(found) == 1 && len(asked) > 0 {
		found[0].Sure = true
	}
	return found, nil
}
