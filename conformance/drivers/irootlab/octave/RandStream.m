classdef RandStream < handle
    %RANDSTREAM Stands in for MATLAB's global stream: the Mersenne Twister, seeded as its authors do.
    properties (Dependent)
        State
    end
    methods (Static)
        function stream = getDefaultStream()
            stream = RandStream();
        end
    end
    methods
        function state = get.State(~)
            state = rand('twister');
        end
        function set(~, ~, state)
            rand('twister', state);
        end
        function reset(~, seed)
            state = [seed; zeros(623, 1); 1];
            for i = 1:623
                word = bitxor(state(i), floor(state(i) / 2^30));
                % In two halves, so that doubles hold the products exactly.
                high = mod(1812433253 * floor(word / 2^16), 2^16);
                state(i + 1) = mod(high * 2^16 + 1812433253 * mod(word, 2^16) + i, 2^32);
            end
            rand('twister', state);
        end
    end
end
