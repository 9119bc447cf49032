CFLAGS = -std=c11 -O3 -Wall -Wextra

sparks: main.o physics.o
	$(CC) $(CFLAGS) main.o physics.o -o $@

main.o physics.o: particle.h

clean:
	rm -f sparks main.o physics.o

.PHONY: clean
