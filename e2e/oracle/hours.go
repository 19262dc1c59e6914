package main

import (
	"cmp"
	"encoding/json"
	"os"
	"time"

	"gnomon/globe"
	"gnomon/internal/server/zones"
	"gnomon/raycast"
	"gnomon/sun"
)

// writeHours casts a plain ray for each minute of the day, from what a lattice of pixels shows.
func writeHours(tracer *raycast.Caster, o *options, rayAt func(x, y int) globe.Ray) error {
	date, err := sun.ParseDate(o.Date)
	start, end := zones.At(o.Camera[0], o.Camera[1]).Day(date)
	var pixels [][3]float64
	for y := o.Every / 2; y < o.Size[1]; y += o.Every {
		for x := o.Every / 2; x < o.Size[0]; x += o.Every {
			hit, found := tracer.Cast(rayAt(x, y))
			if !found {
				continue
			}
			place, minutes := globe.PlaceOf(rayAt(x, y).At(hit.DistanceM-0.001)), 0.0
			for instant := start.Add(time.Minute / 2); instant.Before(end); instant = instant.Add(time.Minute) {
				if toSun := sun.Direction(instant, place); toSun.Dot(place.Up()) > -0.06 && tracer.Sunlit(place, toSun) {
					minutes++
				}
			}
			pixels = append(pixels, [3]float64{float64(x), float64(y), minutes / 60})
		}
	}
	return cmp.Or(err, tracer.Err(), json.NewEncoder(os.Stdout).Encode(pixels))
}
