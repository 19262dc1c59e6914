package places_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"gnomon/internal/demo"
	"gnomon/internal/places"
	"gnomon/internal/upstream"
)

func cities(t testing.TB) *places.Cities {
	list, err := demo.Cities()
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func names(found []places.Place) (all string) {
	for _, place := range found {
		all += place.Name + " " + place.Country + "; "
	}
	return all
}

func TestACityIsFoundAsPeopleTypeIt(t *testing.T) {
	list := cities(t)
	for want, typings := range map[string][]string{
		"Paris FR":                               {"paris", " PARIS ", "Paris, FR", "Paris France", "paris, fra", "Ｐａｒｉｓ", "pari"},
		"Saint Petersburg RU; St. Petersburg US": {"St Petersburg", "Saint Petersburg", "st. petersb", "Sankt-Petersburg", "petersburg"},
		"St. Petersburg US":                      {"Saint Petersburg, USA", "st petersburg united st", "St. Petersburg US"},
		"Tromsø NO":                              {"tromso", "Tromsø", "TROMSOE"},
		"Łódź PL":                                {"lodz", "ŁÓDŹ"},
		"Gießen DE":                              {"giessen", "Gießen"},
		"Diyarbakır TR":                          {"diyarbakir", "DİYARBAKIR"},
		"Zürich CH":                              {"zurich", "Zuerich", "Zu\u0308rich"},
		"Xi’an CN":                               {"xian", "Xi'an", "xi an"},
		"São Paulo BR":                           {"sao paulo", "sao-p", "saopaulo"},
		"New York City US":                       {"new york", "new y", "New York, NY", "nEw YoRk usa"},
		"York GB":                                {"york"},
		"Washington, D.C. US":                    {"washington", "Washington DC", "Washington, D.C."},
		"San Francisco US":                       {"san fr", "san francisco"},
		"Rio de Janeiro BR":                      {"rio janeiro"},
		"London GB; London CA":                   {"london"},
		"London CA":                              {"London, Canada", "london ca"},
		"Portland US; Portland US":               {"Portland, Oregon"},
		"Fort Worth US":                          {"Ft. Worth"},
	} {
		for _, words := range typings {
			if found, _ := places.Find(t.Context(), places.Query{Words: words}, list, nil); !strings.HasPrefix(names(found), want+";") || len(found) > 6 {
				t.Errorf("%q found %s want %s", words, names(found), want)
			}
		}
	}
	for _, words := range []string{"", ",", "?!", "qqqq", "nnsbruck", "12 Paris Road", "\xff"} {
		if found, _ := places.Find(t.Context(), places.Query{Words: words}, list, nil); found == nil || len(found) > 0 {
			t.Errorf("%q found %v", words, found)
		}
	}
}

func geocoder(t *testing.T, answer string) *places.Geocoder {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
	t.Cleanup(service.Close)
	address, _ := url.Parse(service.URL)
	web := upstream.New(t.TempDir(), 1<<20)
	web.FirstPause = 0
	return &places.Geocoder{URL: address, Web: web}
}

func TestAGeocodersAnswersFollowExactCitiesAndRepeatNone(t *testing.T) {
	found, err := places.Find(t.Context(), places.Query{Words: "Paris"}, cities(t), geocoder(t, `{"features": [
		{"geometry": {"coordinates": [2.32, 48.859]}, "properties": {"name": "Paris", "country": "France", "countrycode": "FR", "type": "city"}},
		{"geometry": {"coordinates": [-95.56, 33.66]}, "properties": {"name": "Paris", "state": "Texas", "country": "United States", "countrycode": "us", "extent": [-95.6, 33.7, -95.4, 33.6]}},
		{"geometry": {"coordinates": [200, 0]}, "properties": {"name": "Off the map"}},
		{"geometry": {"coordinates": [2.35, 48.85]}, "properties": {"street": "Rue de Paris", "housenumber": "3", "country": "France", "countrycode": "<>"}}]}`))
	if want := "Paris FR; Paris, Texas US; Rue de Paris 3, France ; "; err != nil || !strings.HasPrefix(names(found), want) {
		t.Fatalf("found %s want %s (%v)", names(found), want, err)
	}
	if found[0].DistanceM < 10e3 || found[1].DistanceM != 11100 || found[2].DistanceM != 1500 {
		t.Errorf("the distances are wrong: %v", found)
	}
}

func TestAGeocodersFailureIsAnErrorUnlessACityHasTheName(t *testing.T) {
	list, broken := cities(t), geocoder(t, "<html>")
	if found, err := places.Find(t.Context(), places.Query{Words: "Innsbruck"}, list, broken); err != nil || names(found) != "Innsbruck AT; " {
		t.Error(found, err)
	}
	if found, err := places.Find(t.Context(), places.Query{Words: "Paris, Texas"}, list, broken); !upstream.IsFailure(err) {
		t.Error(found, err)
	}
}

func BenchmarkFind(b *testing.B) {
	list := cities(b)
	for b.Loop() {
		_, _ = places.Find(b.Context(), places.Query{Words: "saint peter"}, list, nil)
	}
}
