package zones

import (
	"slices"
	"testing"
	"time"

	"github.com/ringsaturn/tzf"
	"pgregory.net/rapid"

	. "gnomon/internal/fixture"
)

func TestTownsOnBordersEnclavesAndTheSea(t *testing.T) {
	for _, c := range []struct {
		place    string
		lon, lat float64
		want     string
	}{
		{"Haparanda", 24.132, 65.835, "Europe/Stockholm"}, {"Tornio", 24.147, 65.849, "Europe/Helsinki"},
		{"Tui", -8.645, 42.047, "Europe/Madrid"}, {"Valença", -8.645, 42.028, "Europe/Lisbon"},
		{"El Paso", -106.487, 31.759, "America/Denver"}, {"Juárez", -106.485, 31.738, "America/Ciudad_Juarez"},
		{"Maseru", 27.49, -29.32, "Africa/Maseru"}, {"Tuba City", -111.24, 36.16, "America/Denver"}, {"Second Mesa", -110.5, 35.8, "America/Phoenix"},
		{"Ürümqi", 87.6, 43.8, "Asia/Shanghai"}, {"Langtang", 85.5, 28.2, "Asia/Kathmandu"}, {"Taveuni", 180, -16.85, "Pacific/Fiji"},
		{"Atlantic", -30, 20, "Etc/GMT+2"}, {"Indian Ocean", 75, -30, "Etc/GMT-5"}, {"Pacific", 179, 30, "Etc/GMT-12"}, {"round the globe", 181, 30, "Etc/GMT+12"},
	} {
		if got := At(c.lon, c.lat).Name; got != c.want {
			t.Errorf("%s is in %s, want %s", c.place, got, c.want)
		}
	}
}

func TestAZoneKnowsItsDaylightSaving(t *testing.T) {
	change, innsbruck := time.Date(2026, 3, 29, 1, 0, 0, 0, time.UTC).Unix(), At(11.4, 47.27)
	if before, after := innsbruck.OffsetS(change-1), innsbruck.OffsetS(change); before != 3600 || after != 7200 {
		t.Errorf("%d s and then %d s", before, after)
	}
}

func TestEveryNameLoads(t *testing.T) {
	for _, region := range regions() {
		if _, err := time.LoadLocation(region.zone); err != nil {
			t.Error(err)
		}
	}
	for lon := -180.0; lon <= 180; lon += 7.5 {
		if At(lon, 90).Name == "" || At(lon, -90).Name == "" {
			t.Errorf("a pole has no zone at %g°", lon)
		}
	}
}

func TestBesideAnyBorderItAgreesWithTzfAndLeavesNoSliver(t *testing.T) {
	finder, err := tzf.NewDefaultFinder()
	if err != nil {
		t.Fatal(err)
	}
	Check(t, func(t *rapid.T) {
		for range 20 {
			var ring [][2]float64
			for lon, lat := range regions()[int(Between(t, "region", 0, float64(len(regions()))))].rings[0].corners() {
				ring = append(ring, [2]float64{lon, lat})
			}
			corner := ring[int(Between(t, "corner", 0, float64(len(ring))))]
			lon, lat := corner[0]+Between(t, "east", -0.001, 0.001), corner[1]+Between(t, "north", -0.001, 0.001)
			want, _ := finder.GetTimezoneNames(lon, lat)
			if want == nil { // a sliver: either side will do
				for i := range 9 {
					beside, _ := finder.GetTimezoneNames(lon+0.002*float64(i%3-1), lat+0.002*float64(i/3-1))
					want = append(want, beside...)
				}
			}
			if got := nameAt(lon, lat); !slices.Contains(want, got) {
				t.Fatalf("%g, %g is in %s, want one of %v", lon, lat, got, want)
			}
		}
	})
}

func BenchmarkAt(b *testing.B) {
	for regions(); b.Loop(); {
		At(104, 31)
	}
}
