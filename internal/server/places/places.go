// Package places searches for places by name, in a built-in gazetteer and optionally through an online geocoder.
package places

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/upstream"
)

const (
	maxFound = 6
	// streetDistanceM is the camera distance that shows an address with its neighbourhood.
	streetDistanceM = 1500
)

// Query is a visitor's search.
type Query struct {
	Words string
	// Languages is the visitor's Accept-Language header.
	Languages string
}

// Place is one search result. Its name is untrusted text from the data.
type Place struct {
	Name string `json:"name"`
	// Region is its state, province or county, or empty.
	Region string `json:"region"`
	// Country is an ISO 3166 code, or empty.
	Country string  `json:"country"`
	Lon     float64 `json:"lon"`
	Lat     float64 `json:"lat"`
	// HeightM is the height of the ground, or 0 if it is not known.
	HeightM float64 `json:"height"`
	// DistanceM is the camera distance that shows it.
	DistanceM float64 `json:"distance"`
	// Sure marks a first result that is certainly the one that is meant.
	Sure bool `json:"sure"`
	// IsLandmark says that it is one of the server's landmarks.
	IsLandmark bool `json:"-"`

	// spellings are the folded ways to type its name, without the rest of its address.
	spellings []string
}

func (p Place) distanceToM(other Place) float64 {
	return globe.Place{Lon: p.Lon, Lat: p.Lat}.World().Sub(globe.Place{Lon: other.Lon, Lat: other.Lat}.World()).Len()
}

// duplicates reports whether another place is the same as this one. Sources disagree on a city's centre.
func (p Place) duplicates(other Place) bool {
	isShared := func(spelling string) bool { return slices.Contains(other.spellings, spelling) }
	return slices.ContainsFunc(p.spellings, isShared) && p.distanceToM(other) < min(p.DistanceM, other.DistanceM)
}

// Find returns the best few places for a query: the gazetteer's exact matches, then the geocoder's results if there is
// one, then partial matches. The geocoder's failure is an error only if there is no exact match.
func Find(ctx context.Context, query Query, gazetteer *Gazetteer, geocoder *Geocoder) ([]Place, error) {
	exact, partial := gazetteer.find(query.Words)
	var geocoded []Place
	if geocoder != nil {
		var err error
		geocoded, err = geocoder.find(ctx, query)
		if err != nil && len(exact) == 0 {
			return nil, err
		}
		upstream.Log(err)
	}
	// Leave room for the geocoder's results, since the gazetteer lacks most places with a name such as Springfield.
	exact = exact[:min(len(exact), maxFound-min(len(geocoded), maxFound/2))]
	found := []Place{}
	for _, place := range slices.Concat(exact, geocoded, partial) {
		if len(found) < maxFound && !slices.ContainsFunc(found, place.duplicates) {
			found = append(found, place)
		}
	}
	if len(found) == 1 && len(geocoded) > 0 {
		found[0].Sure = true
	}
	return found, nil
}
