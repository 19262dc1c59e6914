package footprints

import (
	"cmp"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const batchFeatures = 1024

// collector reads the texts of features on every core, and keeps their order.
type collector struct {
	options Options
	layer   Layer
	workers errgroup.Group
	batches []*batch
	texts   [][]byte
	failed  atomic.Bool
}

type batch struct {
	*Table
	err error
}

func newCollector(options Options, layer Layer) *collector {
	c := &collector{options: options, layer: layer}
	c.workers.SetLimit(runtime.NumCPU())
	return c
}

// add reports whether it is worth going on.
func (c *collector) add(text []byte) bool {
	c.texts = append(c.texts, text)
	if len(c.texts) == batchFeatures {
		c.dispatch()
	}
	return !c.failed.Load()
}

func (c *collector) dispatch() {
	b := &batch{Table: newTable(c.options, c.layer, len(c.texts))}
	texts := c.texts
	first := len(c.batches)*batchFeatures + 1
	c.batches = append(c.batches, b)
	c.texts = nil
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

func (c *collector) finish() (all *Table, err error) {
	c.dispatch()
	_ = c.workers.Wait() // each batch keeps its own
	all = newTable(c.options, c.layer, len(c.batches)*batchFeatures)
	for _, b := range c.batches {
		all.join(b.Table)
		err = cmp.Or(err, b.err)
	}
	return all, err
}
