// Package places finds places by name, through a geocoder that answers as Photon does.
package places

import (
	"encoding/json"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"gnomon/internal/upstream"
)

const mostFound = 5

// Place is one answer. Its name is text from the data.
type Place struct {
	Name string  `json:"name"`
	Lon  float64 `json:"lon"`
	Lat  float64 `json:"lat"`
}

// Geocoder asks the one address that it was given.
type Geocoder struct {
	URL *url.URL
	Web *upstream.Client
}

type answer struct {
	Features []struct {
		Geometry   struct{ Coordinates []float64 }
		Properties struct{ Name, Street, HouseNumber, City, State, Country string }
	}
}

// Find returns the best few places for some words.
func (g *Geocoder) Find(words string) ([]Place, error) {
	address, query := *g.URL, g.URL.Query()
	query.Set("q", strings.ToLower(strings.Join(strings.Fields(words), " ")))
	query.Set("limit", "5")
	address.RawQuery = query.Encode()
	body, err := g.Web.Get(upstream.Request{URL: address.String(), MaxAge: 7 * 24 * time.Hour, MustExist: true, Check: func(body []byte) error {
		if json.Unmarshal(body, &answer{}) != nil {
			return errors.New("it is not GeoJSON")
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	var a answer
	_ = json.Unmarshal(body, &a) // it has been checked
	found := []Place{}
	for _, feature := range a.Features {
		at, p := feature.Geometry.Coordinates, feature.Properties
		parts := slices.DeleteFunc([]string{p.Name, strings.TrimSpace(p.Street + " " + p.HouseNumber), p.City, p.State, p.Country}, func(part string) bool { return part == "" })
		if len(at) >= 2 && math.Abs(at[0]) <= 180 && math.Abs(at[1]) <= 90 && len(parts) > 0 && len(found) < mostFound {
			found = append(found, Place{strings.Join(slices.Compact(parts), ", "), at[0], at[1]})
		}
	}
	return found, nil
}
