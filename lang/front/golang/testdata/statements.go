package garden

func tend(beds map[string]*bed, jobs chan string, v any) (int, error) {
	defer close(jobs)
	go water(<-jobs)
	jobs <- "north"
	first := bed{Name: "a"}
	second := first
	second.Name = "b"
	if b, found := beds["a"]; found && b != nil {
		*b = second
	} else if err := check(&first.Name); err != nil {
		return 0, err
	}
rows:
	for name, b := range beds {
		for i := 0; i < len(name); i++ {
			switch c := name[i]; {
			case c >= 'a' && c <= 'z':
				continue rows
			case c == '_':
				fallthrough
			default:
				goto done
			}
		}
		b.Seeds = append(b.Seeds, name[1:])
	}
	switch v := v.(type) {
	case nil, int:
	case string:
		panic(v)
	}
	select {
	case job := <-jobs:
		water(job)
	default:
	}
done:
	return decode[bed](v)
}
