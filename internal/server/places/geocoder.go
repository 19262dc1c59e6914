package places

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"gnomon/internal/tiling/upstream"
)

// Geocoder is a client for a service with Photon's API. It contacts only the URL that it was given.
type Geocoder struct {
	URL *url.URL
	Web *upstream.Client
}

type response struct {
	Features []struct {
		Geometry   struct{ Coordinates []float64 }
		Properties struct {
			Name, Street, HouseNumber, City, County, State, Country, CountryCode, Type string
			Extent                                                                     []float64
		}
	}
}

func (g *Geocoder) find(ctx context.Context, q Query) ([]Place, error) {
	address := *g.URL
	query := address.Query()
	query.Set("q", strings.ToLower(strings.Join(strings.Fields(q.Words), " ")))
	query.Set("limit", "5")
	address.RawQuery = query.Encode()
	reply, err := g.Web.Get(ctx, upstream.Request{
		URL:       address.String(),
		Language:  acceptLanguage(q.Languages), // Photon answers 400 to an unsupported lang parameter
		MaxAge:    7 * 24 * time.Hour,
		MustExist: true,
		Check:     checkResponse,
	})
	if err != nil {
		return nil, err
	}
	var decoded response
	_ = json.Unmarshal(reply.Body, &decoded) // it has been checked
	var found []Place
	for _, feature := range decoded.Features {
		at := feature.Geometry.Coordinates
		p := feature.Properties
		street := strings.TrimSpace(p.Street + " " + p.HouseNumber)
		parts := []string{cmp.Or(p.Name, street, p.City, p.State), street, p.City, p.Country}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		if len(at) < 2 || math.Abs(at[0]) > 180 || math.Abs(at[1]) > 90 || len(parts) == 0 {
			continue
		}
		place := Place{Lon: at[0], Lat: at[1], DistanceM: viewDistanceM(p.Extent, p.Type)}
		place.Region = cmp.Or(p.State, p.County)
		place.spellings = []string{Fold(parts[0])}
		code := strings.ToUpper(p.CountryCode)
		if len(code) == 2 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
			place.Country = code
			if p.Country != "" && len(parts) > 1 { // the page shows the country, in the user's language
				parts = parts[:len(parts)-1]
			}
		}
		place.Name = strings.Join(slices.Compact(parts), ", ")
		found = append(found, place)
	}
	return found, nil
}

func checkResponse(body []byte) error {
	if json.Unmarshal(body, &response{}) != nil {
		return errors.New("it is not GeoJSON")
	}
	return nil
}

// acceptLanguage reduces a visitor's header to its first few languages, without regions. Visitors then share cached
// responses, and none of their text is forwarded.
func acceptLanguage(header string) string {
	const maxHeaderBytes, maxLanguages = 200, 4
	tags, _, _ := language.ParseAcceptLanguage(header[:min(len(header), maxHeaderBytes)]) // a malformed one gives none
	var codes []string
	for _, tag := range tags {
		base, confidence := tag.Base()
		code := base.String()
		if confidence == language.Exact && code != "mul" && !slices.Contains(codes, code) { // mul stands for *
			codes = append(codes, code)
		}
	}
	codes = codes[:min(len(codes), maxLanguages)]
	for rank := 1; rank < len(codes); rank++ {
		codes[rank] += ";q=0." + strconv.Itoa(10-rank)
	}
	return strings.Join(codes, ",")
}

// viewDistanceM returns the camera distance for a place. Its extent, if it has one, is west, north, east and south.
func viewDistanceM(extent []float64, kind string) float64 {
	const metresPerDegree, townDistanceM, maxDistanceM = 111e3, 4000, 5e6
	switch {
	case len(extent) == 4:
		return math.Round(min(max(math.Abs(extent[1]-extent[3])*metresPerDegree, streetDistanceM), maxDistanceM))
	case kind == "city":
		return townDistanceM
	}
	return streetDistanceM
}
