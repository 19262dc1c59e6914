package coordinates_test

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/coordinates"
)

func at(lat, lon float64) []globe.Place { return []globe.Place{{Lon: lon, Lat: lat}} }

func either(first, second float64) []globe.Place {
	return append(at(first, second), at(second, first)...)
}

// 47°16′09″ is 47.26917°, and 11°24′15″ is 11.40417°.
var examples = []struct {
	want  []globe.Place
	texts []string
}{
	{either(47.2692, 11.4041), []string{
		"47.2692, 11.4041", "47.2692 11.4041", "47.2692,11.4041", "47.2692\t11.4041\r\n", "47.2692 / 11.4041", "+47.2692+11.4041", "47.2692°, 11.4041°", "47.2692, 11.4041.",
		"47,2692; 11,4041", "47,2692 11,4041", "47,2692, 11,4041", "47,2692,11,4041", "(47.2692, 11.4041)", "[47.2692,11.4041]", `"47.2692, 11.4041"`, `"47.2692","11.4041"`,
		"４７．２６９２，１１．４０４１", "（47.2692、11.4041）", "\ufeff\u200e47.2692,\u00a011.4041", "GPS: 47.2692, 11.4041",
		`47°16'09" 11°24'15"`, "47 16 09 11 24 15", "47 16.15 11 24.25", "47 16 09, 11 24 15", "47:16:09 11:24:15", "47° 16,15' 11° 24,25'",
		"https://yandex.com/maps/?ll=47.2692%2C11.4041&z=12",
	}},
	{at(47.2692, 11.4041), []string{
		"47.2692N 11.4041E", "47.2692° N, 11.4041° E", "n47.2692 e11.4041", "E 11.4041 N 47.2692", "11.4041E,47.2692N", "N 47.2692 11.4041 E", "47,2692 north 11,4041 east",
		`47°16'09"N 11°24'15"E`, "47°16′09″N11°24′15″E", "47º 16’ 09” N, 11º 24’ 15” E", "47˚16´09´´N 11˚24´15´´E", "47°16'09''N 11°24'15''E", `47°16'9,0"N 11°24'15,0"E`,
		"47 16 09 N 11 24 15 E", "N 47° 16.150 E 011° 24.250", "N47 16.15 E11 24.25", "47-16-09N 011-24-15E", "47d 16m 9s N 11d 24m 15s E", `47 deg 16' 9.00" N, 11 deg 24' 15.00" E`,
		"北纬47度16分09秒，东经11度24分15秒", "東經11.4041度 北緯47.2692度", "经度：11.4041 纬度：47.2692",
		"lat: 47.2692 lon: 11.4041", "Longitude 11.4041, Latitude 47.2692", "lat=47.2692&lng=11.4041", `{"lng": 11.4041, "lat": 47.2692}`, `{"lat":"47.2692","lon":"11.4041"}`,
		"Lat. 47°16'09\" N Long. 11°24'15\" E", "POINT(11.4041 47.2692)", "SRID=4326;Point Z (11.4041 47.2692 574)",
		"geo:47.2692,11.4041", "geo:47.2692,11.4041,574;u=35?z=12", "geo:0,0?q=47.2692,11.4041(Home)",
		"https://www.google.com/maps/@47.2692,11.4041,15z?entry=ttu", "google.com/maps/@47.2692,11.4041,574m/data=!3m1!1e3",
		"https://www.google.com/maps/place/Innsbruck/@47.28,11.29,12z/data=!4m6!3m5!1s0x479d:0x41!8m2!3d47.2692!4d11.4041!16zL20v?entry=ttu",
		"https://www.google.com/maps/place/47%C2%B016'09.0%22N+11%C2%B024'15.0%22E/@47.3,11.3,17z", "https://www.google.com/maps/search/47.2692,+11.4041?entry=tts",
		"https://www.google.com/maps/embed?pb=!1m18!1m3!1d2707.1!2d11.4041!3d47.2692!2m3!1f0", "https://maps.google.com/?q=47.2692,11.4041&ll=1,2",
		"https://www.google.com/maps/search/?api=1&query=47.2692%2C11.4041", "https://www.openstreetmap.org/?mlat=47.2692&mlon=11.4041#map=12/47.3/11.3",
		"https://www.openstreetmap.org/way/1#map=17/47.2692/11.4041&layers=C", "https://maps.apple.com/?q=Home&ll=47.2692,11.4041",
		"https://maps.apple.com/place?coordinate=47.2692%2C11.4041&name=A", "https://www.bing.com/maps?cp=47.2692%7E11.4041&lvl=16.0", "https://example.org/?lon=11.4041&lat=47.2692",
	}},
	{at(37.77, -122.44), []string{"37.77, -122.44", "−122.44 37.77", "37.77 –122.44", "37,77,-122,44", "37.77N 122.44W", "37.77 N -122.44 W", "https://www.google.com/maps/place/A/data=!3d37.77!4d-122.44"}},
	{at(-33.5, -70.5), []string{"33°30'S 70°30'W", "33d30m0s S 70d30m0s W", "33 30 0s 70 30 0w", "南纬33.5 西经70.5"}},
	{either(-0.5, 10), []string{"-0°30' 10°", "-0 30, 10 0"}},
	{at(10.0083, 20), []string{`10°30"N 20°E`}},
	{either(47, 11), []string{"47, 11", "47,11", "47° 11°"}},
	{at(0, 0), []string{"0, 0", "geo:0,0"}},
	{nil, []string{
		"", "Paris", "47.2692", "47,2692", "-47", "47°16'09\"N", "47° 16", "47 16 09", "1,000,100", "1.2.3.4", "5' 11\"", "2026-06-21", "12:30", "NaN, Inf", "1e1, 2e1",
		"6020", "114 55", "110 00", "100-0001", "00-150", "94117-1234", "N1 9GU", "E1 6AN", "N1E 2S3", "W1 1", "10 Downing Street", "5 W 42", "12 E 49th St", "10 m 20 m, 5 km",
		"91, 91", "10, 181", "91N 10E", "10N 20S", "10E 20W", "lat 10 E lon 20 N", "47°61' 11°10'", "47.5°10' 11°10'", "POINT(10 100)", "POINT EMPTY",
		"geo:0,0?q=Main+Street", "https://maps.app.goo.gl/AbC123", "https://www.google.com/maps/search/pizza", "https://maps.google.com/?q=114+55", "https://maps.google.com/?q=%",
		"1.5, 2.5" + strings.Repeat(" ", 9000),
	}},
}

func same(got, want []globe.Place, toleranceDeg float64) bool {
	return slices.EqualFunc(got, want, func(a, b globe.Place) bool { return math.Hypot(a.Lon-b.Lon, a.Lat-b.Lat) < toleranceDeg })
}

func TestCoordinatesAsPeoplePasteThem(t *testing.T) {
	for _, example := range examples {
		for _, text := range example.texts {
			if got := coordinates.Read(text); !same(got, example.want, 1e-4) {
				t.Errorf("%.150q gave %v, want %v", text, got, example.want)
			}
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	Check(t, func(t *rapid.T) {
		place := globe.Place{Lon: Between(t, "lon", -179.9, 179.9), Lat: Between(t, "lat", -89.9, 89.9)}
		form := rapid.SampledFrom([]string{"%.6[1]f", "%.6[1]f°", "%[2]d°%.4[3]f'", "%[2]d %.4[3]f", "%[2]d° %02[4]d′ %.3[5]f″", "%[2]d %[4]d %.3[5]f"}).Draw(t, "form")
		style, decimalMark := rapid.IntRange(0, 2).Draw(t, "style"), rapid.SampledFrom([]string{".", ","}).Draw(t, "mark")
		write := func(deg float64, positive, negative string) string {
			size, sign, side := math.Abs(deg), "", positive
			if deg < 0 {
				sign, side = "-", negative
			}
			minutes := math.Mod(size, 1) * 60
			text := strings.ReplaceAll(fmt.Sprintf(form, size, int(size), minutes, int(minutes), math.Mod(minutes, 1)*60), ".", decimalMark)
			return []string{sign + text, side + text, text + " " + side}[style]
		}
		parts, want := []string{write(place.Lat, "N", "S"), write(place.Lon, "E", "W")}, []globe.Place{place}
		if style > 0 && rapid.Bool().Draw(t, "longitude first") {
			slices.Reverse(parts)
		}
		text := strings.Join(parts, rapid.SampledFrom([]string{" ", ", ", ";"}).Draw(t, "between"))
		if rapid.Bool().Draw(t, "link") {
			text = "https://maps.google.com/?q=" + url.QueryEscape(text)
		} else if style == 0 && math.Abs(place.Lon) <= 90 && place.Lon != place.Lat {
			want = either(place.Lat, place.Lon)
		}
		if got := coordinates.Read(text); !same(got, want, 2e-6) {
			t.Fatalf("%q gave %v, want %v", text, got, want)
		}
	})
}

func FuzzAnyTextGivesAtMostTwoPlacesOnEarth(f *testing.F) {
	for _, example := range examples {
		for _, text := range example.texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i, place := range coordinates.Read(text) {
			if onEarth := math.Abs(place.Lon) <= 180 && math.Abs(place.Lat) <= 90; !onEarth || i > 1 {
				t.Errorf("%q gave %v", text, place)
			}
		}
	})
}
