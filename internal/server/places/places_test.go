package places_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"gnomon/internal/demo"
	"gnomon/internal/server/places"
	"gnomon/internal/tiling/upstream"
)

func cities(t testing.TB) *places.Gazetteer {
	list, err := demo.Gazetteer()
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
		"Reading GB; Reading US":                 {"Reading, Berkshire"},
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

// first returns the first answer's name, region and country, and whether it is sure.
func first(t *testing.T, list *places.Gazetteer, words string) (_ string, sure bool) {
	found, _ := places.Find(t.Context(), places.Query{Words: words}, list, nil)
	if len(found) == 0 {
		return "", false
	}
	if slices.ContainsFunc(found[1:], func(place places.Place) bool { return place.Sure }) {
		t.Errorf("%q is sure of a later answer: %v", words, found)
	}
	return found[0].Name + ", " + found[0].Region + ", " + found[0].Country, found[0].Sure
}

func TestARegionOrALocalNameMakesASureMatch(t *testing.T) {
	list := cities(t)
	for want, typings := range map[string][]string{
		"San Jose, California, US":       {"San Jose, CA", "san jose california", "San Jose, California, USA"},
		"Portland, Maine, US":            {"Portland, Maine", "Portland ME"},
		"London, Ontario, CA":            {"London, Ontario", "London ON", "London, ON, Canada"},
		"Seattle, Washington, US":        {"Seattle WA", "西雅图"},
		"Perth, Western Australia, AU":   {"Perth WA"},
		"Newcastle, New South Wales, AU": {"Newcastle NSW"},
		"Albany, New York, US":           {"Albany, N.Y."},
		"Paris, Texas, US":               {"Paris, TX"},
		"Paris, Île-de-France, FR":       {"Paris", "巴黎"},
		"London, England, GB":            {"London", "伦敦", "倫敦", "Londres"},
		"Rome, Lazio, IT":                {"Roma", "罗马"},
		"Munich, Bavaria, DE":            {"München", "Muenchen Bayern"},
		"Moscow, Moscow, RU":             {"москва"},
		"Seoul, Seoul, KR":               {"서울"},
		"Tokyo, Tokyo, JP":               {"東京", "东京"},
		"Beijing, Beijing, CN":           {"北京", "北京市", "中国北京"},
		"Shenzhen, Guangdong, CN":        {"深圳", "广东省深圳市"},
		"Zhongshan, Guangdong, CN":       {"中山"},
		"New York City, New York, US":    {"New York", "纽约"},
		"Texas, , US":                    {"Texas"},
		"Germany, , DE":                  {"Deutschland"},
	} {
		for _, words := range typings {
			if got, sure := first(t, list, words); got != want || !sure {
				t.Errorf("%q found %s (sure: %v), want %s", words, got, sure, want)
			}
		}
	}
}

func TestAPrefixOrAnAmbiguousNameIsNotSure(t *testing.T) {
	list := cities(t)
	for _, words := range []string{
		"Portland", "San Jose", "Springfield", "Cambridge", "Newcastle", "Georgia", "Ontario", "Mexico", "圣何塞", "奥克兰",
		"Santa Cruz", "innsbr", "Lond", "Man", "Portland, Mai", "Seattle, Narnia",
	} {
		if got, sure := first(t, list, words); got == "" || sure {
			t.Errorf("%q found %q (sure: %v)", words, got, sure)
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

func TestAGeocodersResultsFollowExactCitiesAndRepeatNone(t *testing.T) {
	found, err := places.Find(t.Context(), places.Query{Words: "Paris"}, cities(t), geocoder(t, `{"features": [
		{"geometry": {"coordinates": [2.32, 48.859]}, "properties": {"name": "Paris", "country": "France", "countrycode": "FR", "type": "city"}},
		{"geometry": {"coordinates": [-95.56, 33.66]}, "properties": {"name": "Paris", "state": "Texas",
			"country": "United States", "countrycode": "us"}},
		{"geometry": {"coordinates": [-111.4, 42.2]}, "properties": {"name": "Paris", "state": "Idaho", "countrycode": "us",
			"extent": [-111.5, 42.3, -111.3, 42.2]}},
		{"geometry": {"coordinates": [200, 0]}, "properties": {"name": "Off the map"}},
		{"geometry": {"coordinates": [2.35, 48.85]}, "properties": {"street": "Rue de Paris", "housenumber": "3", "country": "France", "countrycode": "<>"}}]}`))
	want := "Paris FR; Paris US; Paris CA; Paris US; Rue de Paris 3, France ; "
	if err != nil || !strings.HasPrefix(names(found), want) {
		t.Fatalf("found %s want %s (%v)", names(found), want, err)
	}
	if found[0].DistanceM < 10e3 || found[3].DistanceM != 11100 || found[4].DistanceM != 1500 ||
		found[3].Region != "Idaho" {
		t.Errorf("the distances or regions are wrong: %v", found)
	}
}

func TestAGeocodersFailureIsAnErrorUnlessACityHasTheName(t *testing.T) {
	list, broken := cities(t), geocoder(t, "<html>")
	if found, err := places.Find(t.Context(), places.Query{Words: "Innsbruck"}, list, broken); err != nil || names(found) != "Innsbruck AT; " {
		t.Error(found, err)
	}
	found, err := places.Find(t.Context(), places.Query{Words: "Paris, Idaho"}, list, broken)
	if !upstream.IsFailure(err) {
		t.Error(found, err)
	}
}

func BenchmarkFind(b *testing.B) {
	list := cities(b)
	for b.Loop() {
		_, _ = places.Find(b.Context(), places.Query{Words: "saint peter"}, list, nil)
	}
}
