module example.com/garden
