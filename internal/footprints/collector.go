package footprints

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gnomon/internal/scene"
)

// Found is what a file holds.
type Found struct {
	List []scene.Footprint
	// Guessed counts those that gave no height that could be read. Skipped counts features
	// that are not in List: with no area, no volume, or marked as not to be raised.
	Guessed, Skipped int
	// Unreadable is the first height that could not be read.
	Unreadable error
	unreadable int
}

const batchFeatures = 1024

// collector reads the texts of features on every core, and keeps their order.
type collector struct {
	workers errgroup.Group
	batches []*batch
	texts   [][]byte
	failed  atomic.Bool
}

type batch struct {
	Found
	err error
}

func newCollector() *collector {
	c := &collector{}
	c.workers.SetLimit(runtime.NumCPU())
	return c
}

// add reports whether it is worth going on.
func (c *collector) add(text []byte) bool {
	if c.texts = append(c.texts, text); len(c.texts) == batchFeatures {
		c.dispatch()
	}
	return !c.failed.Load()
}

func (c *collector) dispatch() {
	b, texts, first := &batch{}, c.texts, len(c.batches)*batchFeatures+1
	c.batches, c.texts = append(c.batches, b), nil
	c.workers.Go(func() error {
		for i, text := range texts {
			if err := b.add(first+i, text); err != nil {
				b.err = fmt.Errorf("feature %d: %w", first+i, err)
				c.failed.Store(true)
				break
			}
		}
		return nil
	})
}

func (c *collector) finish() (all Found, err error) {
	c.dispatch()
	_ = c.workers.Wait() // each batch keeps its own
	count := 0
	for _, b := range c.batches {
		count, err = count+len(b.List), cmp.Or(err, b.err)
	}
	all.List = make([]scene.Footprint, 0, count)
	for _, b := range c.batches {
		all = Found{append(all.List, b.List...), all.Guessed + b.Guessed, all.Skipped + b.Skipped, cmp.Or(all.Unreadable, b.Unreadable), all.unreadable + b.unreadable}
	}
	// Any map has a few odd tags. Many mean that the field is not what it was taken for.
	if err == nil && 10*all.unreadable > count {
		err = all.Unreadable
	}
	if err == nil {
		all.List, err = ResolveParts(all.List)
	}
	return all, err
}

func (f *Found) add(number int, text []byte) error {
	var one feature
	if json.Unmarshal(text, &one) != nil {
		return errShape
	}
	polygons, err := polygonsOf(one.Geometry)
	if err != nil {
		return err
	}
	heights, err := new(Options).Describe(one.Properties)
	if len(polygons) == 0 || heights.Hidden {
		f.Skipped++
		return nil
	}
	if errors.Is(err, errAmbiguous) {
		return err
	}
	if err != nil {
		f.Unreadable, f.unreadable = cmp.Or(f.Unreadable, fmt.Errorf("feature %d: %w", number, err)), f.unreadable+1
	}
	if heights.Guessed {
		f.Guessed++
	}
	heights.Polygons = polygons
	f.List = append(f.List, heights.Footprint)
	return nil
}
