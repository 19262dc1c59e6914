package sun_test

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/sun"
)

// NREL's SPA as computed by pvlib 0.16.1, at sea level, 1013.25 hPa and 10 °C.
// GNOMON_SPA_CSV may name a longer table with the same columns.
const spaTable = `time,lon,lat,azimuth,elevation,apparent_elevation
2001-03-08T06:50:10Z,162.1669,-63.3396,274.98138,7.90177,8.01331
1960-12-22T01:24:24Z,-106.833,-38.4824,248.64047,10.91586,10.99925
1992-12-12T04:16:09Z,66.6733,-61.1703,62.58610,39.93949,39.95970
1958-05-27T06:34:46Z,-67.446,-43.5722,119.77830,-55.30914,-55.30914
2032-01-31T14:47:18Z,-94.7077,53.5981,127.30610,4.25917,4.44099
2046-03-02T12:41:45Z,80.9244,7.3384,262.82251,0.72107,1.11366
1983-03-21T04:22:05Z,28.5607,88.8006,92.21610,0.03938,0.51827
`

func TestPositionIsWithinAHundredthOfADegreeOfSPA(t *testing.T) {
	table := []byte(spaTable)
	if path := os.Getenv("GNOMON_SPA_CSV"); path != "" {
		table, _ = os.ReadFile(path)
	}
	rows, err := csv.NewReader(strings.NewReader(string(table))).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("no table", err)
	}
	var worstAzimuth, worstElevation float64
	for _, row := range rows[1:] {
		number := func(column int) float64 { value, _ := strconv.ParseFloat(row[column], 64); return value }
		instant, _ := sun.ParseTime(row[0])
		got := sun.At(instant, globe.Place{Lon: number(1), Lat: number(2)})
		worstAzimuth = max(worstAzimuth, math.Abs(math.Remainder(got.Azimuth-number(3), 360)))
		worstElevation = max(worstElevation, math.Abs(got.Elevation-number(4)))
		if number(4) > -0.83 {
			Near(t, row[0]+": apparent elevation", got.ApparentElevation, number(5), 0.002)
		}
	}
	t.Logf("worst of %d: azimuth %.5f°, elevation %.5f°", len(rows)-1, worstAzimuth, worstElevation)
	Near(t, "the worst azimuth's error", worstAzimuth, 0, 0.01)
	Near(t, "the worst elevation's error", worstElevation, 0, 0.01)
}

func TestWorkedExampleAtAltitude(t *testing.T) {
	// Reda and Andreas, NREL/TP-560-34302, at 820 hPa and 11 °C.
	instant, _ := sun.ParseTime("2003-10-17T12:30:30-07:00")
	got := sun.At(instant, globe.Place{Lon: -105.1786, Lat: 39.742476, Height: 1830.14})
	Near(t, "azimuth", got.Azimuth, 194.340241, 0.001)
	Near(t, "apparent elevation", got.ApparentElevation, 39.888378, 0.001)
}

func TestTheApparentSunNeitherJumpsNorTurnsBack(t *testing.T) {
	Check(t, func(t *rapid.T) {
		const step = 0.01
		heightM := Between(t, "height", -430, 9000)
		for elevation := -12.0; elevation < 12; elevation += step {
			Near(t, "the apparent step", step+sun.Refraction(elevation+step, heightM)-sun.Refraction(elevation, heightM), step, step/2)
		}
	})
}

func TestThinAirBendsLessAndStillBendsBelowTheHorizon(t *testing.T) {
	// The standard atmosphere at 5,000 m has 0.60 of its density at sea level.
	Near(t, "the share at 5,000 m", sun.Refraction(10, 5000)/sun.Refraction(10, 0), 0.60, 0.01)
	if grazing := sun.Refraction(-2.5, 5000); grazing < sun.Refraction(0, 0) {
		t.Errorf("a ray that grazes the sea bends only %.2f°", grazing)
	}
}

func TestParseTime(t *testing.T) {
	for _, text := range []string{"2026-06-21T17:30:00+02:00", "2026-06-21T17:30+02:00", " 2026-06-21 15:30:00.000z"} {
		if instant, err := sun.ParseTime(text); err != nil || instant.Unix() != 1782055800 {
			t.Errorf("%q gave %v, %v", text, instant, err)
		}
	}
	for _, text := range []string{"", "2026-06-21", "2026-06-21T17:30:00", "2026-02-30T00:00:00Z", "noon"} {
		if _, err := sun.ParseTime(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
